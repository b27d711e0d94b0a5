// Empty: Makevars puts many sources before it with -include, to compile them as one unit.
