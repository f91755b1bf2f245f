// Compiles only if there is a font for every letter of the text.
#set document(date: datetime(year: 2000, month: 1, day: 1))
#sys.inputs.text
