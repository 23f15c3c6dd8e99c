#pragma once

#pragma omp begin declare target
extern int table[4];
int sumOfTable(void);
#pragma omp end declare target

extern int linked[2];
#pragma omp declare target link(linked)

int doubleTableOn(int device);
