from krxreview.cli import main

main()
