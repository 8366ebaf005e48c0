long distance = 384400;
