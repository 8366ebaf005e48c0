int level[8]; /* built with -fcommon */
