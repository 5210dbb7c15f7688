Test Cases:
  - Two tickets: [Buy two tickets]

Modules:
  - Buy two tickets:
      - Launch App
      - Press Element "Add ticket" repeat=2
      - Assert Presence "Total 8 EUR" timeout=1
      - Press Element "Start again"
      - Press Element "Add ticket"
      - Assert Presence "Total 4 EUR" timeout=1
