sit_add_test(forms SOURCES reading.c recode.c ring.c ../verify/plant.c)
