#!/usr/bin/env python
from jiaokan.cli import main

if __name__ == "__main__":
    main()
