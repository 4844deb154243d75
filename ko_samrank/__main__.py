from ko_samrank.cli import main

if __name__ == "__main__":
    main()
