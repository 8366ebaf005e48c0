int limit = 50; /* a definition: each file that includes this gets its own */
