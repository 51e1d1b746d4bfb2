from cuplog.cli.main import main

main()
