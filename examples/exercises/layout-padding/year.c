short year = 1999;
