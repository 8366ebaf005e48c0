int level; /* COMMON with -fcommon, strong without */
