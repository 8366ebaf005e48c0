long level;
