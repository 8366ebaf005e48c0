int side = 4;
