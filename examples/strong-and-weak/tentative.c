int level; /* built twice: common.o with -fcommon, nocommon.o without */
