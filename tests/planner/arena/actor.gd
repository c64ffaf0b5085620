extends Node2D

const GRAVITY = 980.0
