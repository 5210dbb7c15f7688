driver_sources:
  - playwright:
      enabled: true
isolation: test
trace: failures
keyword_files: [steps.py]
base_url: http://127.0.0.1:3000
variables:
  password: plant-more-trees
environments:
  # A Gitea that others use too. It needs a user named ana.
  shared:
    base_url: ${GITEA_URL}
    variables:
      password: ${GITEA_PASSWORD}
    exclude_tags: [destructive]
