extends Node

var lives := 3
