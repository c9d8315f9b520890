from whosehand.cli import main

main()
