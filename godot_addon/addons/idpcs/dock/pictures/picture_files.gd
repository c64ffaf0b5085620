@tool
extends RefCounted
## Reads, shrinks and encodes pictures on a worker thread. Await each function.

## Models scale larger pictures down themselves.
const SENT_PIXELS := 1568
## A photograph is larger than this as a PNG, and goes as a JPEG.
const SENT_PNG_BYTES := 1_500_000
const PREVIEW_PIXELS := 256


## Null if the file is gone or is no picture.
static func texture(path: String, longest_side: int) -> Texture2D:
	var image: Image = await _on_worker(func() -> Image: return _shrunk(_read(path), longest_side))
	return ImageTexture.create_from_image(image) if image else null


## [param source] is a path or an Image. Returns "base64" and a "preview" texture, or nothing.
static func for_sending(source: Variant) -> Dictionary:
	var encoded: Dictionary = await _on_worker(func() -> Dictionary: return _encode(source))
	if encoded:
		encoded.preview = ImageTexture.create_from_image(encoded.preview)
	return encoded


static func _on_worker(work: Callable) -> Variant:
	var result := [null]
	var task := WorkerThreadPool.add_task(func() -> void: result[0] = work.call())
	while not WorkerThreadPool.is_task_completed(task):
		await Engine.get_main_loop().process_frame
	WorkerThreadPool.wait_for_task_completion(task)
	return result[0]


static func _read(path: String) -> Image:
	var file := ProjectSettings.globalize_path(path)
	return Image.load_from_file(file) if FileAccess.file_exists(file) else null


static func _shrunk(image: Image, longest_side: int) -> Image:
	if image == null or image.is_empty():
		return null
	var factor := float(longest_side) / maxi(image.get_width(), image.get_height())
	if factor < 1:
		var wanted := Vector2i((image.get_size() * factor).round()).maxi(1)
		image.resize(wanted.x, wanted.y, Image.INTERPOLATE_TRILINEAR)
	image.generate_mipmaps()
	return image


static func _encode(source: Variant) -> Dictionary:
	var image := _shrunk(source if source is Image else _read(source), SENT_PIXELS)
	if image == null:
		return {}
	image.clear_mipmaps()
	var bytes := image.save_png_to_buffer()
	if bytes.size() > SENT_PNG_BYTES:
		bytes = image.save_jpg_to_buffer(0.85)
	return {"base64": Marshalls.raw_to_base64(bytes), "preview": _shrunk(image, PREVIEW_PIXELS)}
