static int level = 2;
