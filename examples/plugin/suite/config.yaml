driver_sources:
  - kiosk:
      capabilities: {price: 4}
