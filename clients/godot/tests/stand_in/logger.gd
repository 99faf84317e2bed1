class_name NakamaLogger
extends RefCounted

enum LOG_LEVEL { NONE, ERROR }
