add_subdirectory(engine)
add_subdirectory(embed)
add_subdirectory(daemon)
