int table[256] = {1, 2, 4, 8};
