int level = 1; /* strong */
