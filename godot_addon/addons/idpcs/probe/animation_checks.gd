extends RefCounted
## Finds the animations that lead nowhere, of which the engine at most warns when they are played.


## Each fault is a message.
static func faults(mixer: AnimationMixer) -> Array[String]:
	var found: Array[String] = []
	var base := mixer.get_node_or_null(mixer.root_node)
	if base:
		for name in mixer.get_animation_list():
			var animation := mixer.get_animation(name)
			for track in animation.get_track_count():
				var problem := _track_fault(base, animation, track)
				if problem:
					found.append("The animation %s has a track for %s." % [name, problem])
	var player: Node = mixer.get_node_or_null(mixer.anim_player) if mixer is AnimationTree else mixer
	var source := (player if player else mixer) as AnimationMixer
	if source and source.get_animation_list():
		for name in _played_by(mixer):
			if name and not source.has_animation(name):
				found.append("It plays the animation %s, which does not exist." % name)
	return found


static func _track_fault(base: Node, animation: Animation, track: int) -> String:
	var path := animation.track_get_path(track)
	var names := String(path.get_concatenated_names())
	if not animation.track_is_enabled(track) or path.is_absolute() or names.begins_with(".."):
		return ""
	var node := base.get_node_or_null(names) if names else base
	if not node:
		return "the missing node %s" % names
	var script: Script = node.get_script()
	if script and not script.can_instantiate():
		return ""
	match animation.track_get_type(track):
		Animation.TYPE_VALUE, Animation.TYPE_BEZIER:
			var property := String(path.get_subname(0)) if path.get_subname_count() else ""
			if property and not "/" in property and not property in node:
				return "%s, which has no property %s" % [names, property]
		Animation.TYPE_METHOD:
			for key in animation.track_get_key_count(track):
				var method := animation.method_track_get_name(track, key)
				if not node.has_method(method):
					return "%s, which has no method %s" % [names, method]
	return ""


static func _played_by(mixer: AnimationMixer) -> Array[String]:
	var names: Array[String] = []
	if mixer is AnimationPlayer:
		names.append(mixer.autoplay)
	var pending: Array = [mixer.tree_root] if mixer is AnimationTree else []
	while pending:
		var node: AnimationNode = pending.pop_back()
		if node is AnimationNodeAnimation:
			names.append(node.animation)
		elif node:
			for property in node.get_property_list():
				if property.type == TYPE_OBJECT and node.get(property.name) is AnimationNode:
					pending.append(node.get(property.name))
	return names
