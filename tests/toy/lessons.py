from firmware.api.game import Teacher

TEACHER = Teacher()
