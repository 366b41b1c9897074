import sys

from rcpc_logic.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
