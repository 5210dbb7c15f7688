driver_sources:
  - playwright:
      enabled: true
