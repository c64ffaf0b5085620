// Flat shading, which gives Godot's smooth primitives a low-poly look.
shader_type spatial;
render_mode specular_disabled;

uniform vec3 color : source_color = vec3(1.0);

void fragment() {
	ALBEDO = color;
	NORMAL = normalize(cross(dFdy(VERTEX), dFdx(VERTEX)));
	// Which way the screen's Y axis points depends on the renderer; a visible face looks at the camera.
	NORMAL *= sign(dot(NORMAL, VIEW));
}
