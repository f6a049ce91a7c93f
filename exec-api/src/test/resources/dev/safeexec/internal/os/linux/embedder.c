/* embedder JVM_OPTION CLASS ARGUMENT: runs a main class in an embedded JVM, as jsvc or JPype do. */
#include <jni.h>

/* Naming it here makes the linker move the variable out of the C library. */
extern char **environ;

int main(int count, char **words) {
  JavaVMOption options[] = {{words[1]}, {"--enable-native-access=ALL-UNNAMED"}};
  JavaVMInitArgs settings = {JNI_VERSION_1_8, 2, options, JNI_FALSE};
  JavaVM *jvm;
  JNIEnv *java;
  if (count != 4 || !environ || JNI_CreateJavaVM(&jvm, (void **)&java, &settings) != JNI_OK) {
    return 2;
  }
  jclass type = (*java)->FindClass(java, words[2]);
  jmethodID method = (*java)->GetStaticMethodID(java, type, "main", "([Ljava/lang/String;)V");
  jclass string = (*java)->FindClass(java, "java/lang/String");
  jobject arguments = (*java)->NewObjectArray(java, 1, string, (*java)->NewStringUTF(java, words[3]));
  (*java)->CallStaticVoidMethod(java, type, method, arguments);
  (*java)->ExceptionDescribe(java);
  return 0;
}
