driver_sources:
- playwright:
    capabilities:
      element_timeout_ms: 500.0
      viewport:
        height: 360
        width: 320
llm_models:
- gemini:
    capabilities:
      timeout: 20
monitor:
  keep_runs: 10
