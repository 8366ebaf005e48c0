SECTIONS {
  .steps : {
    steps_start = .;
    KEEP(*(SORT(.steps.*)))
    steps_end = .;
  }
}
/* Adds this to the default script. */
INSERT AFTER .rodata;
