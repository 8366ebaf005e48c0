SECTIONS {
  .steps : {
    steps_start = .;
    KEEP(*(SORT(.steps.*)))
    steps_end = .;
  }
}
INSERT AFTER .rodata;         /* adds this to the default script */
