int level[8]; /* a larger COMMON */
