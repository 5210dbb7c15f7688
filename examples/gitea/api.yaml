api:
  collections:
    gitea:
      base_url: ${base_url}/api/v1
      global_headers: {Authorization: "Basic ${api_token}"}
      apis:
        remove_garden:
          endpoint: /repos/ana/garden
          request: {method: DELETE}
          expected_result: {expected_status: 204}
        get_orchard:
          endpoint: /repos/ana/orchard
          expected_result: {expected_status: 200}
        remove_orchard:
          endpoint: /repos/ana/orchard
          request: {method: DELETE}
          expected_result: {expected_status: 204}
        add_garden:
          endpoint: /user/repos
          request:
            method: POST
            body: {name: garden, auto_init: true, readme: Default, issue_labels: Default}
          expected_result: {expected_status: 201}
        add_issue:
          endpoint: /repos/ana/garden/issues
          request:
            method: POST
            body: {title: "${title}"}
          expected_result: {expected_status: 201}
        add_branch:
          endpoint: /repos/ana/garden/branches
          request:
            method: POST
            body: {new_branch_name: "${branch}"}
          expected_result: {expected_status: 201}
