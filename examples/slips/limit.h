int limit = 50; /* the largest result that twice may give */
