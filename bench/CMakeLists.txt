file(GLOB sources CONFIGURE_DEPENDS *.cpp)
mirls_executable(mirls-bench ${sources})
target_link_libraries(mirls-bench PRIVATE mirls_test_support)
