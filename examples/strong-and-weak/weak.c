__attribute__((weak)) int level = 9; /* STB_WEAK */
