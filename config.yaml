# This repository is itself an Optics project. Its suite and the shop that it tests are in examples/shop/.
driver_sources:
  - playwright:
      enabled: true
      capabilities:
        headless: true
        element_timeout_ms: 1500  # The shop answers at once, and a trial starts only when this is spent.

elements_sources:
  - playwright_find_element: {enabled: true}
  - playwright_page_source: {enabled: true}
  - playwright_screenshot: {enabled: true}

# To let a model finish steps, put GEMINI_API_KEY=... in .env and set both switches to true.
ai_self_heal: false
llm_models:
  - gemini:
      enabled: false

file_log: true
