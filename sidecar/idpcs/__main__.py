from idpcs.interfaces.cli import main

main()
