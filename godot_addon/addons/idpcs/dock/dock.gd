@tool
extends VBoxContainer
## The dock: the intent box, and below it the page that fits the moment.

const Applier := preload("../apply/applier.gd")
const Link := preload("../link/link.gd")
const Session := preload("session.gd")
const Style := preload("style.gd")
const Words := preload("words.gd")

const NARROWEST := 220
const QUEUED_CHARACTERS := 80

var session: Session


## The views do nothing until this is called, so they can be edited as ordinary scenes.
func start(plugin: EditorPlugin, link: Link, applier: Applier) -> void:
	session = Session.new(link, applier)
	custom_minimum_size.x = NARROWEST * EditorInterface.get_editor_scale()
	_restyle()
	EditorInterface.get_base_control().theme_changed.connect(_restyle, CONNECT_DEFERRED)
	%IntentBox.start(session, plugin)
	%ChangePage.start(session, plugin)
	%WelcomePage.start()
	%HistoryPage.start(session)
	%SettingsPage.start(link)
	%SetupPage.start(link)
	for page: Control in [%ChangePage, %WelcomePage]:
		page.edit_requested.connect(%IntentBox.edit)
		page.settings_requested.connect(%ShowSettings.set_pressed.bind(true))
	%ShowHistory.toggled.connect(_update.unbind(1))
	%ShowSettings.toggled.connect(_update.unbind(1))
	%ShowQueued.pressed.connect(func() -> void: session.open(session.queued.keys()[-1]))
	%DismissQueued.pressed.connect(session.dismiss_queued)
	session.changed.connect(_update)
	session.opened.connect(bring_forward)
	_update()


func bring_forward() -> void:
	%ShowHistory.button_pressed = false
	%ShowSettings.button_pressed = false
	# The dock may be behind another tab. Godot 4.6 wraps it in a control of its own.
	var tab: Node = self
	while tab.get_parent() is Control and tab.get_parent() is not TabContainer:
		tab = tab.get_parent()
	if tab.get_parent() is TabContainer:
		tab.show()


func _restyle() -> void:
	theme = Style.new().theme


func _update() -> void:
	var page := _choose_page()
	for other: Control in %Pages.get_children():
		other.visible = other == page
	%Connection.text = "Starting the sidecar…" if session.link.state == Link.State.CONNECTING else ""
	%Queued.visible = not session.queued.is_empty()
	if session.queued:
		var newest: String = session.queued.values()[-1].statement.replace("\n", " ")
		%QueuedCount.text = "%s waiting" % Words.count(session.queued.size(), "other change")
		%ShowQueued.text = Words.clip(newest, QUEUED_CHARACTERS)


func _choose_page() -> Control:
	if session.link.state in [Link.State.MISSING, Link.State.FAILED]:
		return %SetupPage
	if %ShowSettings.button_pressed:
		return %SettingsPage
	if %ShowHistory.button_pressed:
		return %HistoryPage
	return %ChangePage if session.change or session.refusal or session.busy else %WelcomePage
