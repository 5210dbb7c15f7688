"""One narrow protocol over each platform. Drivers know device primitives; waiting and healing happen above them."""
