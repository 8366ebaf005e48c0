char word[8] = "ABCD";
