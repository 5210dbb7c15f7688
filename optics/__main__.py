from optics.cli.main import main

main()
