api:
  collections:
    library:
      base_url: ${site}/api
      apis:
        reset:
          endpoint: /reset
          request: {method: POST}
          expected_result:
            expected_status: 200
        book:
          endpoint: /books?title=${title}
          expected_result:
            expected_status: 200
            jsonpath_assertions:
              - {path: $.books, condition: len($) == 1}
            extract:
              saved_due: $.books[0].due
              saved_featured: $.books[0].featured
