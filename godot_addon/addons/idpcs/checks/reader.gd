extends "../play/play.gd"
## The main loop of a game whose values IDPCS reads.
