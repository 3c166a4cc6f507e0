#define HEDDLE_TEXT(x) #x
