; MvLR for one user, with no administrator. installer.py gives the values in capitals.
Unicode true
!if /FileExists "${NSISDIR}/Stubs/zlib-amd64-unicode"
  Target amd64-unicode  ; for a Wine that runs only 64-bit programs. NSIS on Windows comes without it, and needs none
!endif
!ifdef QUICK
  SetCompressor zlib
!else
  SetCompressor /SOLID lzma
  SetCompressorDictSize 32  ; enough to see that the two programs are almost the same
!endif

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh

!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\MvLR"
!define ENDING "Software\Classes\.mvlr"
!define KIND_NAME "MvLR.Project"
!define KIND "Software\Classes\${KIND_NAME}"
!define PROGRAM "$INSTDIR\MvLR.exe"
!define UNINSTALLER "$INSTDIR\Uninstall.exe"
!define SHORTCUT "$SMPROGRAMS\MvLR.lnk"

Name "MvLR ${VERSION}"
BrandingText " "
OutFile "${SETUP}"
RequestExecutionLevel user
ManifestDPIAware true
InstallDir "$LOCALAPPDATA\Programs\MvLR"
InstallDirRegKey HKCU "${LISTING}" InstallLocation
AllowSkipFiles off

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName MvLR
VIAddVersionKey ProductVersion "${VERSION}"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey FileDescription "MvLR setup"
VIAddVersionKey LegalCopyright "MIT licence"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${NSISDIR}/Contrib/Graphics/Wizard/nsis3-metro.bmp"
!define MUI_WELCOMEPAGE_TEXT "MvLR does multivariate linear regression by point and click, and never uses the network.\
  $\r$\n$\r$\nIt will be installed for you alone, and needs no administrator. It takes the place of any earlier version, \
  and your projects and settings stay as they are."
!define MUI_FINISHPAGE_TEXT "MvLR is in the Start menu, and opens when you double-click a project."
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!define MUI_FINISHPAGE_RUN_TEXT "Open MvLR now"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "MvLR will be removed. Your projects, exports and settings will stay."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A program that is running cannot be opened for writing. It may hold unsaved work, so only the user closes it.
!macro WaitUntilClosed FILE
  ${DoWhile} ${FileExists} "$INSTDIR\${FILE}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${FILE}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "${FILE} is running. Save your work, close it, and \
        choose Retry." /SD IDCANCEL IDCANCEL`
      SetErrorLevel 2
      Quit
    ${EndIf}
  ${Loop}
!macroend

!macro Prepare
  !insertmacro WaitUntilClosed MvLR.exe
  !insertmacro WaitUntilClosed mvlr-batch.exe
!macroend

!macro TellExplorer
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"  ; SHCNE_ASSOCCHANGED
!macroend

Function .onInit
  ${IfNot} ${AtLeastWin10}
  ${OrIfNot} ${RunningX64}
    MessageBox MB_ICONSTOP "MvLR needs 64-bit Windows 10 or later." /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Section
  !insertmacro Prepare
  ; An earlier version's libraries must not mix with these. Its own uninstaller knows which they are.
  ${If} ${FileExists} "${UNINSTALLER}"
    DetailPrint "Removing the earlier version"
    ExecWait '"${UNINSTALLER}" /S _?=$INSTDIR'
  ${ElseIf} ${FileExists} "$INSTDIR\_internal\mvlr_resources\style.qss"
    RMDir /r "$INSTDIR\_internal"  ; a folder that was copied here, as 0.1.0 had to be
  ${EndIf}

  SetOutPath "$INSTDIR"
  WriteUninstaller "${UNINSTALLER}"  ; first, so that an installation that is cut short can be removed
  WriteRegStr HKCU "${LISTING}" DisplayName MvLR
  WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTING}" DisplayIcon "${PROGRAM}"
  WriteRegStr HKCU "${LISTING}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${LISTING}" UninstallString '"${UNINSTALLER}"'
  WriteRegStr HKCU "${LISTING}" QuietUninstallString '"${UNINSTALLER}" /S'
  WriteRegDWORD HKCU "${LISTING}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKCU "${LISTING}" NoModify 1
  WriteRegDWORD HKCU "${LISTING}" NoRepair 1
  File /r "${FILES}"

  SetOutPath "$PROFILE"  ; the folder that the shortcut starts in
  CreateShortcut "${SHORTCUT}" "${PROGRAM}"
  WriteRegStr HKCU "${ENDING}" "" "${KIND_NAME}"
  WriteRegStr HKCU "${KIND}" "" "MvLR project"
  WriteRegStr HKCU "${KIND}\DefaultIcon" "" "${PROGRAM},0"
  WriteRegStr HKCU "${KIND}\shell\open\command" "" '"${PROGRAM}" "%1"'
  !insertmacro TellExplorer
SectionEnd

Section Uninstall
  !insertmacro Prepare
  !include "${REMOVAL}"
  Delete "${SHORTCUT}"
  ReadRegStr $0 HKCU "${ENDING}" ""
  ${If} $0 == "${KIND_NAME}"
    DeleteRegKey HKCU "${ENDING}"
  ${EndIf}
  DeleteRegKey HKCU "${KIND}"
  !insertmacro TellExplorer
  Delete "${UNINSTALLER}"
  RMDir "$INSTDIR"
  DeleteRegKey HKCU "${LISTING}"
SectionEnd
