import LoginConsole

loginApp().main()
