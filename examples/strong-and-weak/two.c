int level = 2; /* strong */
